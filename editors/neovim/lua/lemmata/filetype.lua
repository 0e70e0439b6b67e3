-- Tells CafeOBJ from the other languages that use the extension .mod.
local M = {}

local lines_read = 500

-- Each begins a line in CafeOBJ, and in none of the others.
local signs = {
  'mod[!*]%s',
  'module[!*]%s',
  'mod%s+[^%s({]+%s*[({]',
  'module%s+[^%s({]+%s*[({]',
  'open%s+[%u%d][^\n;]*%s%.%s',
  'open%s+[%u%d-]+%s*\n', -- files written for CafeOBJ 1.4 omit the period
}

---@param path string
---@param buffer? integer
---@return string? filetype
function M.of_mod_file(path, buffer)
  if not buffer or vim.g.filetype_mod or vim.fs.basename(path):lower() == 'go.mod' then
    return nil
  end
  local text = '\n' .. table.concat(vim.api.nvim_buf_get_lines(buffer, 0, lines_read, false), '\n') .. '\n'
  for _, sign in ipairs(signs) do
    if text:find('\n[ \t]*' .. sign) then
      return 'cafeobj'
    end
  end
end

return M
