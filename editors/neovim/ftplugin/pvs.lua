vim.bo.commentstring = '% %s'
vim.bo.comments = ':%|-,:%'
vim.opt_local.iskeyword:append('?')

vim.b.undo_ftplugin = 'setlocal commentstring< comments< iskeyword<'
