-- There is no on_attach here, since it would replace one that the user gave
-- for all servers. See plugin/lemmata.lua.
---@type vim.lsp.Config
return {
  cmd = { 'lemmata', 'serve' },
  filetypes = { 'cafeobj', 'pvs', 'lts', 'gkat' },
  root_markers = { 'lemmata.toml', '.git' },
  -- Edits then come with the version of the text that they fit.
  capabilities = { workspace = { workspaceEdit = { documentChanges = true } } },
}
