-- Uses paredown as a Neovim user would. Arguments: the test file, its turnstile, seconds to wait.

local file, turnstile = arg[1], arg[2]

local function wait(what, holds)
  assert(vim.wait(arg[3] * 1000, holds, 100), 'gave up waiting for ' .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

local function step()
  vim.fn.writefile({}, turnstile .. '/' .. vim.uv.hrtime())
end

local function has_lens(buffer, title)
  return vim.iter(vim.lsp.codelens.get({ bufnr = buffer })):any(function(each)
    return each.lens.command.title:find(title, 1, true)
  end)
end

local progress = {}
vim.api.nvim_create_autocmd('LspProgress', {
  callback = function(event)
    table.insert(progress, event.data.params.value.message)
  end,
})

vim.cmd.edit(file)
local source, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
local original = text(source)
wait('a lens', function()
  return has_lens(source, 'Minimize failing test')
end)
assert(vim.lsp.get_clients()[1].offset_encoding == 'utf-8')
vim.fn.search('def test_bulk_order')
vim.lsp.codelens.run()

wait('the preview', function()
  step()
  return vim.fn.bufnr('test_cart.min.py') > 0
end)
local preview = vim.fn.bufnr('test_cart.min.py')
local first = text(preview)
wait('the preview to shrink', function()
  step()
  return #text(preview) < #first
end)
wait('a progress lens', function()
  return has_lens(source, ' s · Stop')
end)
assert(table.concat(progress):find(' lines · '), 'no progress was reported')
assert(vim.api.nvim_get_current_win() == window, 'the preview took the cursor')

vim.fn.delete(turnstile, 'rf')
wait('the result', function()
  return has_lens(source, 'Add to file') and not text(preview):find('note')
end)
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title == 'Add to file'
  end,
})
wait('the new test', function()
  return select(2, text(source):gsub('def test_bulk_order', '')) == 2
end)
vim.cmd.undo()
assert(text(source) == original, 'undo did not restore the file')
io.stdout:write('all seen')
