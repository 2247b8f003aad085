-- Fixes, renames and formats é.bhv through Neovim's own client, and follows a name into the standard library.
local function wait_for(what, condition)
  assert(vim.wait(20000, condition, 5), 'timed out waiting for ' .. what)
end

local function has_text(line, text)
  return vim.fn.getline(line):find(text, 1, true) ~= nil
end

local function go_to(word)
  assert(vim.fn.search(word, 'w') > 0, 'there is no ' .. word)
end

local function edit()
  dofile(vim.env.BHV_ROOT .. '/editors/neovim/' .. (vim.lsp.config and 'bhv.lua' or 'bhv-0.7.lua'))
  vim.cmd('edit é.bhv')
  wait_for('the error', function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(vim.fn.getline(3):sub(problem.col + 1, problem.end_col) == 'shot', vim.inspect(problem))

  go_to('shot')
  vim.ui.select = function(items, _, choose) choose(items[1]) end -- luacheck: ignore 122
  vim.lsp.buf.code_action()
  wait_for('the fix', function() return has_text(3, 'shoot()') and #vim.diagnostic.get(0) == 0 end)

  go_to('shoot')
  vim.lsp.buf.rename('fire')
  wait_for('the rename', function() return has_text(3, 'fire()') end)

  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  wait_for('the formatting', function() return has_text(3, 'do Retry') end)
  vim.cmd('write')

  go_to('Retry')
  vim.lsp.buf.definition()
  wait_for('the standard library', function() return has_text('.', 'behavior Retry(') end)
end

local is_done, failure = pcall(edit)
if not is_done then io.stderr:write(failure, '\n') end
vim.cmd(is_done and 'qall!' or 'cquit')
