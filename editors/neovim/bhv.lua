vim.filetype.add({ extension = { bhv = 'bhv' } })
vim.lsp.config('bhv', { cmd = { 'bhv', 'lsp' }, filetypes = { 'bhv' }, root_markers = { 'bhv.toml', '.git' } })
vim.lsp.enable('bhv')
