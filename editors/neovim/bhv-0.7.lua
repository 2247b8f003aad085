local client
vim.api.nvim_create_autocmd({ 'BufRead', 'BufNewFile' }, {
  pattern = '*.bhv',
  callback = function()
    vim.api.nvim_buf_set_option(0, 'filetype', 'bhv')
    client = client or vim.lsp.start_client({ name = 'bhv', cmd = { 'bhv', 'lsp' }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(0, client)
  end,
})
