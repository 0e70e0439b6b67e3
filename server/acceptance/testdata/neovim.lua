-- Finishes the proof of examples/qlock from the code-action menu, and saves it.
vim.lsp.enable('lemmata')
vim.cmd.edit(arg[1])

---@param count integer
---@return vim.Diagnostic[]
local function await_diagnostics(count)
  local arrived = vim.wait(30000, function()
    return #vim.diagnostic.get(0) == count
  end)
  assert(arrived, ('want %d diagnostics, have %s'):format(count, vim.inspect(vim.diagnostic.get(0))))
  return vim.diagnostic.get(0)
end

local titles = {
  '1. Conjecture pc(S,I) = cs implies top(queue(S)) = I: closes this goal',
  '1. Use inv1(s,i): closes this goal',
  '1. Use ',
}
for done, title in ipairs(titles) do
  local goal = await_diagnostics(#titles - done + 1)[1]
  assert(goal.code == 'open-goal', goal.message)
  vim.api.nvim_win_set_cursor(0, { goal.lnum + 1, 0 })
  local chosen
  vim.ui.select = function(items, _, choose)
    chosen = items[1].action.title
    choose(items[1], 1)
  end
  vim.lsp.buf.code_action()
  assert(vim.wait(30000, function() return chosen ~= nil end), 'no menu was shown')
  assert(vim.startswith(chosen, title), chosen)
end
await_diagnostics(0)
vim.cmd.wall()
