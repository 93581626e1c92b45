-- Makes a mistake, takes the quick fix, jumps, renames and saves, and writes what it saw to seen.json.
local seen = {}

local function await(what, condition)
  assert(vim.wait(30000, condition, 5), "waited in vain for " .. what)
end

local function line(number)
  return vim.fn.getline(number + 1)
end

local function work()
  await("the server", function()
    local _, client = next((vim.lsp.get_clients or vim.lsp.buf_get_clients)())
    return client and client.initialized
  end)

  vim.cmd("$s,Jammed,/* 😀 */ Jamed,")
  await("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local mistake = vim.diagnostic.get(0)[1]
  seen.misspelt = line(mistake.lnum):sub(mistake.col + 1, mistake.end_col)

  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.api.nvim_win_set_cursor(0, { mistake.lnum + 1, mistake.col })
  vim.lsp.buf.code_action()
  await("the quick fix", function() return #vim.diagnostic.get(0) == 0 end)

  vim.api.nvim_win_set_cursor(0, { mistake.lnum + 1, mistake.col })
  vim.lsp.buf.definition()
  await("the jump", function() return vim.fn.line(".") == 2 end)
  seen.definition = vim.fn.expand("<cword>")

  vim.lsp.buf.rename("Stuck")
  await("the new name", function() return line(1):find("Stuck") end)

  vim.cmd("silent write")
  await("the check", function() return #vim.diagnostic.get(0) > 0 end)
  seen.violated = vim.tbl_map(function(mark) return line(mark.lnum) end, vim.diagnostic.get(0))
  vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
end

local has_worked, problem = pcall(work)
io.stderr:write(problem or "")
vim.cmd(has_worked and "quitall!" or "cquit")
