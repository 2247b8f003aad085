files["editors/neovim"] = { read_globals = { "vim" } }
files["tests/lsp"] = { read_globals = { "vim" } }
