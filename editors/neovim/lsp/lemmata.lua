---@type vim.lsp.Config
return {
  cmd = { 'lemmata', 'serve' },
  filetypes = { 'cafeobj' },
  root_markers = { 'lemmata.toml', '.git' },
}
