-- A .mod file is left alone: Go, Modula-2 and others use that name too.
vim.filetype.add({ extension = { cafe = 'cafeobj', pvs = 'pvs' } })
