--- Flex uses `.ll` too, and Neovim takes any such file that does not start with `;` for flex.
---@param buffer integer?
---@return string
local function detect(_, buffer)
  local lines = buffer and vim.api.nvim_buf_get_lines(buffer, 0, 500, false) or {}
  for _, line in ipairs(lines) do
    if line:find("^%%[%%{]") or line:find("^%%option%s+%w") or line:find("^%%top%s*{") then
      return "lex"
    end
  end
  return "llvm"
end

--- Rust's compiler uses `.mir` too, and starts with a comment of its own kind.
---@param buffer integer?
---@return string?
local function detect_machine_ir(_, buffer)
  local first = buffer and vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ""
  return not first:find("^//") and "mir" or nil
end

vim.filetype.add({ extension = { ll = detect, mir = detect_machine_ir } })
