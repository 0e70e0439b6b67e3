-- :checkhealth lemmata
local health = vim.health

local M = {}

local function check_program()
  local command = vim.lsp.config.lemmata.cmd
  if type(command) ~= 'table' then
    return health.info('The server is started by a function.')
  end
  local program = vim.fn.exepath(command[1])
  if program == '' then
    return health.error(('The program `%s` was not found.'):format(command[1]), {
      'Install it with `go install ./server/cmd/lemmata` in a clone, and put it on PATH.',
      "Or name it: vim.lsp.config('lemmata', { cmd = { '/path/to/lemmata', 'serve' } })",
    })
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(10000)
  if result.code ~= 0 then
    return health.error(('`%s --version` ended with status %d. %s'):format(program, result.code, result.stderr))
  end
  health.ok(('%s, at %s'):format(vim.trim(result.stdout), program))
end

local function check_files()
  for name, want in vim.spairs({ ['proof.cafe'] = 'cafeobj', ['theory.pvs'] = 'pvs' }) do
    local filetype = vim.filetype.match({ filename = name })
    if filetype == want then
      health.ok(('%s has the file type %s.'):format(name, want))
    else
      health.error(
        ('%s has the file type %s, not %s.'):format(name, filetype or 'none', want),
        "Add editors/neovim to 'runtimepath' in init.lua, so that its ftdetect folder is read."
      )
    end
  end
end

local function check_servers()
  if not vim.lsp.is_enabled('lemmata') then
    health.warn('The server is not enabled.', "Add vim.lsp.enable('lemmata') to init.lua.")
  end
  local clients = vim.lsp.get_clients({ name = 'lemmata' })
  for _, client in ipairs(clients) do
    local files = vim.tbl_count(client.attached_buffers)
    health.ok(('A server runs in %s. Attached files: %d.'):format(client.root_dir or 'no project', files))
  end
  if #clients == 0 then
    health.info('No server runs. One starts with the first CafeOBJ or PVS file.')
  end
end

function M.check()
  health.start('lemmata')
  if vim.fn.has('nvim-0.11.2') == 0 then
    return health.error('This check needs Neovim 0.11.2 or later.')
  end
  check_program()
  check_files()
  check_servers()
end

return M
