vim.bo.commentstring = "; %s"
vim.bo.comments = ":;;,:;"
vim.opt_local.iskeyword:append({ ".", "$" })
vim.b.undo_ftplugin = (vim.b.undo_ftplugin or "")
  .. "\n setlocal commentstring< comments< iskeyword<"
