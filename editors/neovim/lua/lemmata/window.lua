-- The goal window, which shows the goal at the cursor of a source window.
local lemmata = require('lemmata')
local pages = require('lemmata.page')

local api = vim.api
local M = {}

local pause = 60 -- milliseconds without a move or an edit, before the server is asked
local namespace = api.nvim_create_namespace('lemmata.goal')
local timer = assert(vim.uv.new_timer())

local goal_buffer ---@type integer? nil while the window is closed
local followed ---@type integer? the source window
local shown = { page = {} } ---@type { page: lemmata.Line[], buffer?: integer }
local sequent ---@type { text: string, buffer: integer, row: integer }?
local pending ---@type { client: vim.lsp.Client, id?: integer }?

---The window of the proof: the current one, or else the one last worked in.
---@return integer?
function M.source()
  local windows = { api.nvim_get_current_win(), followed or -1, vim.fn.win_getid(vim.fn.winnr('#')) }
  return vim.iter(vim.list_extend(windows, api.nvim_tabpage_list_wins(0))):find(function(window)
    return api.nvim_win_is_valid(window) and lemmata.client(api.nvim_win_get_buf(window)) ~= nil
  end)
end

---@param window integer
---@return lemmata.Suggestion?
local function suggestion_in(window)
  local line = shown.page[api.nvim_win_get_cursor(window)[1]]
  return line and line.suggestion
end

---@param page lemmata.Line[]
---@param source_buffer? integer
local function draw(page, source_buffer)
  if not goal_buffer then
    return
  end
  local window = vim.fn.win_findbuf(goal_buffer)[1]
  local chosen = suggestion_in(window)
  shown = { page = page, buffer = source_buffer }
  local texts = vim.tbl_map(function(line)
    return line.text
  end, page)
  vim.bo[goal_buffer].modifiable = true
  api.nvim_buf_set_lines(goal_buffer, 0, -1, false, texts)
  vim.bo[goal_buffer].modifiable = false
  api.nvim_buf_clear_namespace(goal_buffer, namespace, 0, -1)
  for row, line in ipairs(page) do
    api.nvim_buf_set_extmark(goal_buffer, namespace, row - 1, 0, { end_col = #line.text, hl_group = line.highlight })
  end
  if window ~= api.nvim_get_current_win() then
    api.nvim_win_set_cursor(window, { 1, 0 })
  elseif chosen and (suggestion_in(window) or {}).text ~= chosen.text then
    -- A conjecture has come in above the suggestion that the user was on.
    local row = vim.iter(ipairs(page)):find(function(_, line)
      return line.suggestion and line.suggestion.text == chosen.text
    end)
    api.nvim_win_set_cursor(window, { row or 1, 0 })
  end
end

local function cancel()
  timer:stop()
  if pending and pending.id and pending.client.requests[pending.id] then
    pending.client:cancel_request(pending.id)
  end
  pending = nil
end

---Asks for the goal at the cursor, and again for as long as the server learns.
---@param wait? boolean whether the server may wait for its learner
local function ask(wait)
  cancel()
  if not goal_buffer then
    return
  end
  followed = M.source()
  if not followed then
    return draw(pages.of_message('No CafeOBJ or PVS file is attached. See :checkhealth lemmata.'))
  end
  local buffer = api.nvim_win_get_buf(followed)
  local client = assert(lemmata.client(buffer))
  if sequent and (sequent.buffer ~= buffer or sequent.row ~= api.nvim_win_get_cursor(followed)[1]) then
    sequent = nil
  end
  local params = vim.tbl_extend('error', vim.lsp.util.make_position_params(followed, client.offset_encoding), {
    wait = wait or false,
    sequent = sequent and sequent.text,
  })
  local request = { client = client }
  pending = request
  ---@param failure? lsp.ResponseError
  ---@param answer? lemmata.Answer
  local function receive(failure, answer)
    if pending ~= request then
      return
    end
    pending = nil
    if failure and failure.code == vim.lsp.protocol.ErrorCodes.ContentModified then
      return ask()
    end
    draw(failure and pages.of_message(failure.message) or pages.of_answer(answer, sequent ~= nil), buffer)
    if answer and answer.learning then
      ask(true)
    end
  end
  ---@diagnostic disable-next-line: param-type-mismatch
  request.id = select(2, client:request(sequent and 'lemmata/suggest' or 'lemmata/goal', params, receive, buffer))
end

local function ask_soon()
  cancel()
  timer:start(pause, 0, vim.schedule_wrap(ask))
end

local function apply()
  local suggestion = suggestion_in(0)
  if not suggestion then
    return lemmata.notify('Move to a suggestion first.', vim.log.levels.INFO)
  elseif not suggestion.action then
    return lemmata.notify('No edit is safe for this suggestion.')
  end
  require('lemmata.actions').apply(suggestion.action, shown.buffer)
  sequent = nil -- it is that of the step before
  api.nvim_set_current_win(M.source() or 0)
end

local function close()
  if goal_buffer then
    api.nvim_buf_delete(goal_buffer, { force = true })
  end
end

---@param buffer integer the goal window's
local function follow(buffer)
  local group = api.nvim_create_augroup('lemmata.goal', {})
  api.nvim_create_autocmd({ 'CursorMoved', 'CursorMovedI', 'TextChanged', 'BufEnter', 'DiagnosticChanged' }, {
    group = group,
    callback = function(event)
      if lemmata.client(event.buf) then
        ask_soon()
      end
    end,
  })
  api.nvim_create_autocmd({ 'LspAttach', 'LspDetach', 'WinClosed' }, { group = group, callback = ask_soon })
  api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = buffer,
    callback = function()
      cancel()
      goal_buffer, sequent, shown = nil, nil, { page = {} }
      api.nvim_del_augroup_by_id(group)
    end,
  })
end

---@return boolean
local function is_visible()
  return goal_buffer ~= nil and vim.fn.bufwinid(goal_buffer) ~= -1
end

local function open()
  close() -- it may be in another tab
  local buffer = api.nvim_create_buf(false, true)
  api.nvim_buf_set_name(buffer, 'lemmata://goal')
  local width = math.min(64, math.floor(vim.o.columns * 0.4))
  local window = api.nvim_open_win(buffer, false, { split = 'right', win = -1, width = width, style = 'minimal' })
  for option, value in pairs({
    wrap = true,
    linebreak = true,
    breakindent = true,
    breakindentopt = 'list:-1',
    foldenable = false,
    winfixwidth = true,
  }) do
    vim.wo[window][0][option] = value
  end
  vim.bo[buffer].formatlistpat = [[^\s*\d\+\. \|^ -  ]]
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modifiable = false
  vim.keymap.set('n', '<CR>', apply, { buffer = buffer, desc = 'Apply this suggestion' })
  vim.keymap.set('n', 'q', close, { buffer = buffer, desc = 'Close the goal window' })
  vim.bo[buffer].filetype = 'lemmata-goal'
  goal_buffer = buffer
  follow(buffer)
end

function M.toggle()
  if is_visible() then
    return close()
  end
  open()
  ask()
end

---Shows the suggestions for a sequent of the formula at the cursor, until the
---cursor leaves its line.
---@param text string as PVS printed it
function M.show_sequent(text)
  local window = M.source()
  if not window or vim.bo[api.nvim_win_get_buf(window)].filetype ~= 'pvs' then
    return lemmata.notify('First put the cursor on the formula, in its PVS file.')
  elseif not (text:find('|---', 1, true) or text:find('├─', 1, true)) then
    return lemmata.notify('That text has no sequent: it lacks the line |-------.')
  end
  if not is_visible() then
    open()
  end
  followed = window
  sequent = { text = text, buffer = api.nvim_win_get_buf(window), row = api.nvim_win_get_cursor(window)[1] }
  ask()
end

return M
