vim.filetype.add({
  extension = { cafe = 'cafeobj', pvs = 'pvs', lts = 'lts', gkat = 'gkat' },
  pattern = {
    -- Go, Modula-2 and others use this extension too. Where this gives nil,
    -- Neovim's own detection goes on.
    ['.*%.mod'] = function(path, buffer)
      return require('lemmata.filetype').of_mod_file(path, buffer)
    end,
  },
})
