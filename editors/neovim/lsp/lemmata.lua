---@type vim.lsp.Config
return {
  cmd = { 'lemmata', 'serve' },
  filetypes = { 'cafeobj', 'pvs' },
  root_markers = { 'lemmata.toml', '.git' },
}
