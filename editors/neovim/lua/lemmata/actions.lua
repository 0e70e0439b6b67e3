-- Applies code actions, and only to the text that they were made for.
local lemmata = require('lemmata')

local M = {}

---Why an edit may not be applied, if there is a reason.
---@param edit lsp.WorkspaceEdit
---@return string?
local function objection(edit)
  for _, change in ipairs(edit.documentChanges or {}) do
    local document = (change --[[@as lsp.TextDocumentEdit]]).textDocument
    local buffer = vim.uri_to_bufnr(document.uri)
    local name = vim.fs.basename(vim.uri_to_fname(document.uri))
    if type(document.version) == 'number' then
      if document.version ~= vim.lsp.util.buf_versions[buffer] then
        return name .. ' has changed since this was suggested.'
      end
    elseif vim.bo[buffer].modified then
      return name .. ' has changes that the server has not seen. Save it first.'
    elseif vim.api.nvim_buf_is_loaded(buffer) then
      vim.cmd.checktime(buffer) -- the edit is for the text on disk
    end
    if not vim.bo[buffer].modifiable then
      return name .. ' is not modifiable.'
    end
  end
end

---@type table<integer, true>
local guarded = {}

---Makes resolving an action fail unless every buffer is as its edit expects.
---The server refuses an outdated action, but cannot know what is typed while
---its answer is on the way. Neovim checks only an edit's first document, and
---not even that one at version 0.
---@param client vim.lsp.Client
function M.guard(client)
  if guarded[client.id] then
    return
  end
  guarded[client.id] = true
  local request = client.request
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.request(self, method, params, handler, ...)
    if method ~= 'codeAction/resolve' or not handler then
      return request(self, method, params, handler, ...)
    end
    return request(self, method, params, function(failure, action, context)
      local reason = action and action.edit and objection(action.edit)
      if reason then
        failure, action = { code = vim.lsp.protocol.ErrorCodes.ContentModified, message = reason }, nil
      end
      handler(failure, action, context)
    end, ...)
  end
end

---@param action lsp.CodeAction one without its edit
---@param buffer integer where it was suggested
function M.apply(action, buffer)
  local client = lemmata.client(buffer)
  if not client then
    return lemmata.notify('The server is no longer attached to that file.')
  end
  client:request('codeAction/resolve', action, function(failure, resolved)
    if failure then
      return lemmata.notify(failure.message)
    end
    vim.lsp.util.apply_workspace_edit(resolved.edit, client.offset_encoding)
  end, buffer)
end

return M
