local command = vim.api.nvim_create_user_command

command('LemmataGoal', function()
  require('lemmata.window').toggle()
end, { bar = true, desc = 'Open or close the goal window' })

command('LemmataNext', function()
  require('lemmata').jump(1)
end, { bar = true, desc = 'Go to the next open goal' })

command('LemmataPrevious', function()
  require('lemmata').jump(-1)
end, { bar = true, desc = 'Go to the previous open goal' })

command('LemmataSequent', function(given)
  local lines = given.range > 0 and vim.fn.getline(given.line1, given.line2) or vim.fn.getreg(given.reg, 1, true)
  require('lemmata.window').show_sequent(table.concat(lines --[[@as string[] ]], '\n'))
end, { range = true, register = true, desc = 'Suggest lemmas for the PVS sequent in a range or a register' })

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('lemmata', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'lemmata' then
      require('lemmata').attach(client, event.buf)
    end
  end,
})
