-- Acts out one story of story_test.go, by typing into a second Neovim that has
-- only the two lines of the manual as its configuration.
local folder = vim.env.STORY_FOLDER
local init = vim.fn.tempname() .. '.lua'
vim.fn.writefile({
  ('vim.opt.runtimepath:prepend(%q)'):format(vim.fs.abspath('../../editors/neovim')),
  "vim.lsp.enable('lemmata')",
}, init)
local status
local editor = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '--clean', '-n', '-u', init }, {
  rpc = true,
  on_exit = function(_, code) status = code end,
})

local function lua(code, ...)
  local result = vim.rpcrequest(editor, 'nvim_exec_lua', code, { ... })
  return result ~= vim.NIL and result or nil
end

local function press(keys)
  lua("vim.api.nvim_feedkeys(vim.keycode(...), 't', false)", keys)
end

-- Waits until an expression in the editor gives text that has a given part.
local function await(expression, part)
  local got
  local arrived = vim.wait(60000, function()
    got = tostring(lua('return ' .. expression))
    return got:find(part, 1, true) ~= nil
  end, 20)
  assert(arrived, ('%s lacks %q:\n%s\n%s'):format(expression, part, got, lua('return said .. vim.fn.execute("messages")')))
  return got
end

lua([[
  vim.o.columns = 160
  said = ''
  vim.notify = function(message) said = said .. message .. '\n' end
  vim.ui.select = function(items, options, choose)
    menu = table.concat(vim.tbl_map(options.format_item, items), '\n')
    pick = function(n) choose(items[n], n) end
  end
  function text(name) return table.concat(vim.fn.getbufline(name, 1, '$'), '\n') end
  function page() return text('lemmata://goal') end
  function goals() return '<' .. #require('lemmata').open_goals(vim.fn.winbufnr(1)) .. '>' end
  function rest() return '<' .. vim.api.nvim_get_current_line():sub(vim.fn.col('.')) end
  function type_into(name) vim.fn.appendbufline(name, 0, '-- typed') end
]])

local function edit(name)
  lua('vim.cmd.edit(vim.fn.fnameescape(...))', vim.fs.joinpath(folder, name))
end

local function await_goals(count)
  await('goals()', ('<%d>'):format(count))
end

local function assert_numbered(text)
  local count = 0
  for number in ('\n' .. text):gmatch('\n ?(%d+)%. ') do
    count = count + 1
    assert(tonumber(number) == count, text)
  end
  assert(count > 1, text)
end

-- A menu waits only so long for the learner, so it may have to be opened again.
local function open_menu(first)
  local menu
  for _ = 1, 30 do
    lua('menu = nil')
    press('gra')
    menu = await('menu', '1. ')
    if vim.startswith(menu, first) then
      break
    end
  end
  assert(vim.startswith(menu, first), menu)
  assert_numbered(menu)
end

-- Puts the cursor on a suggestion in the goal window.
local function move_to(title)
  assert_numbered(await([[not page():find('Looking for') and page()]], title))
  press('<C-w>l')
  await('vim.bo.filetype', 'lemmata-goal')
  assert(lua([[return vim.fn.search('\\V' .. ..., 'cw')]], title) > 0)
end

local conjecture = '1. Conjecture pc(S,I) = cs implies top(queue(S)) = I: closes this goal'
local stories = {}

function stories.cafeobj()
  edit('proof.cafe')
  await_goals(3)
  press(':LemmataGoal<CR>')
  await('page()', 'No goal at the cursor.')
  press(':LemmataNext<CR>')
  await('rest()', '<red ')
  await('page()', 'mutex: open\n\nAssumptions\n  eq pc(s,k) = ws .\n')
  await('page()', '\nLeft to show\n  not (pc(s,j) = cs)\n')
  await('page()', conjecture)
  open_menu(conjecture)
  lua('pick(1)')
  await_goals(2)
  await('page()', 'mutex: closed')

  press(':LemmataNext<CR>')
  move_to('1. Use inv1(s,i): closes this goal')
  press('j<CR>') -- on its reason
  await_goals(1)
  await('vim.bo.filetype', 'cafeobj')

  press('gg:LemmataPrevious<CR>')
  await('rest()', '<red ')
  open_menu('1. Use ')
  lua('pick(1)')
  await_goals(0)
  press('<C-w>lq')
  await([['<' .. vim.fn.winnr('$') .. '>']], '<1>')
end

function stories.prove()
  edit('qlock.cafe')
  await('#vim.lsp.get_clients()', '1')
  press('/eq mutex<CR>gra')
  await('menu', 'Prove mutex')
  lua('pick(1)')
  await([[text('%')]], '-- mutex is proved.')
end

function stories.pvs()
  edit('flight/separation.pvs')
  await_goals(3)
  press(':LemmataNext | LemmataGoal<CR>')
  await('page()', '\n    dist_shift: LEMMA dist(x + k, y + k) = dist(x, y)\n    It is ranked ')
  move_to('1. Use (rewrite "dist_shift")')
  press('<CR>')
  await([[text('%')]], 'climb_together : PROOF')

  press('/(comment<CR>')
  await('page()', 'sensor_error: open\n')
  press(':LemmataSequent z<CR>')
  await('said', 'That text has no sequent')
  lua([[vim.fn.setreg('z', vim.fn.readfile('testdata/sensor_error.sequent'))]])
  press(':LemmataSequent z<CR>')
  await('page()', 'for the given sequent\n\nAssumptions\n  dist(-own, -measured) >= margin + error\n')
  press('k')
  await('page()', 'sensor_error: open\n')
  -- The same again from a selection in another window, as from a terminal.
  press('j:belowright split testdata/sensor_error.sequent<CR>ggVG:LemmataSequent<CR>:close<CR>')
  await('page()', 'for the given sequent')
  move_to('Use (rewrite "dist_mirror")')
  press('<CR>')
  await([[text('%')]], '(rewrite "dist_mirror")')

  press('/mirrored<CR>')
  await('page()', 'mirrored: open')
  open_menu('1. Use ')
  lua('pick(1)')
  await([[text('%')]], 'mirrored : PROOF')
end

function stories.outdated()
  local function refused(how, message)
    lua("said = ''; " .. how)
    await('said', message)
    -- A request sends the changes that Neovim holds back.
    lua([[
      for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
        if require('lemmata').client(buffer) then
          vim.lsp.buf_request_sync(buffer, 'textDocument/hover', vim.lsp.util.make_position_params(0, 'utf-16'))
        end
      end
    ]])
  end
  edit('qlock.cafe')
  edit('proof.cafe')
  await_goals(3)
  press(':LemmataNext | LemmataGoal<CR>')
  move_to(conjecture)
  refused([[type_into('qlock.cafe'); vim.cmd.normal('\r')]], 'qlock.cafe has changed')
  for _, name in ipairs({ 'qlock.cafe', 'proof.cafe' }) do
    -- While the edit is on its way, and while the menu is open.
    for _, how in ipairs({ 'pick(1); type_into(%q)', 'type_into(%q); pick(1)' }) do
      open_menu(conjecture)
      refused(how:format(name), name .. ' has changed')
    end
  end

  -- The server knows this buffer's file, but not its text.
  lua([[
    vim.cmd.wall()
    vim.lsp.buf_detach_client(vim.fn.bufnr('qlock.cafe'), require('lemmata').client(0).id)
    type_into('qlock.cafe')
  ]])
  open_menu(conjecture)
  refused('pick(1)', 'qlock.cafe has changes that the server has not seen')
end

function stories.navigation()
  local drawn = [[vim.cmd('redraw!') and vim.iter(vim.fn.range(1, vim.o.lines)):map(function(row)
    return vim.iter(vim.fn.range(1, vim.o.columns)):map(function(column) return vim.fn.screenstring(row, column) end):join('')
  end):join('\n')]]
  edit('proof.cafe')
  await_goals(3)
  await(drawn, 'red mutex(init,i,j) . ⇒ true')
  press('/mutex(init<CR><C-]>')
  await('rest()', '<mutex :')
  await([['<' .. #vim.lsp.get_clients() .. '>']], '<1>')

  edit('proof.cafe')
  press('Ored <C-x><C-o>')
  local function names(items, key)
    return ('vim.iter(%s):map(function(item) return item.%s end):join(" ")'):format(items, key)
  end
  local shown = await(names('vim.fn.complete_info().items', 'word'), 'mutex')
  local request = [[require('lemmata').client(0):request_sync('textDocument/completion', vim.tbl_extend('force',
    vim.lsp.util.make_position_params(0, 'utf-16'),
    { position = { line = vim.fn.line('.') - 1, character = select(2, vim.fn.getline('.'):find('red ')) } }), 60000).result.items]]
  press('<C-e>')
  await(names(request, 'label'), shown)
  press('<Esc>')

  lua('vim.cmd.wall(); vim.cmd.edit(...)', '../../examples/pvs/flight/separation.pvs')
  await(drawn, '3 open goals')
end

function stories.settings()
  assert(os.remove(folder .. '/.pvslib'))
  local libraries = vim.fn.tempname()
  vim.fn.mkdir(libraries)
  assert(os.rename(folder .. '/geometry', libraries .. '/geometry'))
  lua([[vim.lsp.config('lemmata', { settings = { lemmata = { libraries = { ... } } } })]], libraries)
  edit('flight/separation.pvs')
  await_goals(3)
  press(':LemmataNext | LemmataGoal<CR>')
  await('page()', '1. Use (rewrite "dist_shift")')
end

function stories.filetypes()
  edit('proof.cafe')
  await_goals(4)
  press('3Ggcc')
  await('vim.api.nvim_get_current_line()', '-- open TAS')
  press('u:checkhealth lemmata<CR>')
  local report = await([[text('%')]], 'Attached files: 1.')
  assert(report:find('lemmata version') and not report:find('ERROR') and not report:find('WARNING'), report)

  edit('new.pvs')
  await('vim.bo.commentstring', '% %s')
  for _, case in ipairs(vim.json.decode(vim.fn.readblob('testdata/mod.json'))) do
    vim.fn.writefile(vim.split(case.text, '\n'), vim.fs.joinpath(folder, case.name), 'b')
    edit(case.name)
    local filetype = lua('return vim.bo.filetype')
    assert(filetype ~= '' and (filetype == 'cafeobj') == case.cafeobj, case.name .. ' is ' .. filetype)
  end
end

function stories.missing()
  lua([[vim.lsp.config('lemmata', { cmd = { 'absent-lemmata', 'serve' } })]])
  edit('proof.cafe')
  press(':LemmataGoal<CR>')
  await('page()', 'See :checkhealth lemmata.')
  press(':checkhealth lemmata<CR>')
  await([[text('%')]], 'The program `absent-lemmata` was not found.')
end

stories[arg[1]]()
local errors = lua('vim.cmd.wall(); return vim.v.errmsg')
assert(errors == '', errors)
vim.rpcnotify(editor, 'nvim_command', 'qall')
vim.wait(60000, function() return status ~= nil end)
assert(status == 0, 'Neovim ended with ' .. tostring(status))
