local lockstep_client
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  -- Add your own languages' endings here.
  pattern = "*.{pedal,machine,scxml,motion,poosl,mcrl2,props,mcf,satel,lang,rules,contracts,metamodel}",
  callback = function(event)
    vim.bo[event.buf].filetype = "lockstep"
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    if not vim.lsp.get_client_by_id(lockstep_client or -1) then
      lockstep_client = (vim.lsp.start or vim.lsp.start_client)({
        name = "lockstep",
        cmd = { "lockstep", "lsp" },
        root_dir = vim.fn.getcwd(),
        init_options = { timeLimit = 10 },
      })
    end
    vim.lsp.buf_attach_client(event.buf, lockstep_client)
  end,
})
