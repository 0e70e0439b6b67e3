-- What lemmata adds to a buffer that its server has attached to.
local M = {}

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = 'lemmata', bufnr = buffer })[1]
end

---@param message string
---@param level? vim.log.levels
function M.notify(message, level)
  vim.notify('lemmata: ' .. message, level or vim.log.levels.WARN)
end

---@param buffer integer
local function show_lenses(buffer)
  if vim.fn.has('nvim-0.12') == 1 then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  vim.api.nvim_create_autocmd('DiagnosticChanged', {
    group = vim.api.nvim_create_augroup('lemmata.lenses.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer }) ---@diagnostic disable-line: deprecated
    end,
  })
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  require('lemmata.actions').guard(client)
  if vim.g.lemmata_hints ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if vim.g.lemmata_lenses ~= false then
    show_lenses(buffer)
  end
end

---The open goals of a buffer, from first to last.
---@param buffer? integer the current one by default
---@return vim.Diagnostic[]
function M.open_goals(buffer)
  local goals = vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'lemmata' and diagnostic.code == 'open-goal'
  end, vim.diagnostic.get(buffer or 0))
  table.sort(goals, function(a, b)
    return a.lnum < b.lnum or a.lnum == b.lnum and a.col < b.col
  end)
  return goals
end

---Moves to the next or the previous open goal, wrapping around the buffer.
---@param direction 1|-1
function M.jump(direction)
  local window = require('lemmata.window').source()
  local goals = window and M.open_goals(vim.api.nvim_win_get_buf(window)) or {}
  if not window or #goals == 0 then
    return M.notify('No goal is open here.', vim.log.levels.INFO)
  end
  if direction < 0 then
    goals = vim.iter(goals):rev():totable()
  end
  local row, column = unpack(vim.api.nvim_win_get_cursor(window))
  local goal = vim.iter(goals):find(function(candidate)
    local distance = candidate.lnum + 1 == row and candidate.col - column or candidate.lnum + 1 - row
    return distance * direction > 0
  end)
  vim.api.nvim_set_current_win(window)
  vim.diagnostic.jump({ diagnostic = goal or goals[1] })
end

return M
