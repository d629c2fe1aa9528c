local editor = require("editor")

--- Stands in for nvim-dap, which the tests do not install. It starts the real adapter as
--- nvim-dap does, sends it the launch, and lets the program run to its end.
local function stand_in()
  local dap = { adapters = {}, configurations = {}, said = "" }
  function dap.run(given)
    dap.adapters[given.type](function(adapter)
      adapter.enrich_config(given, function(configuration)
        local process = vim.system({ adapter.command, unpack(adapter.args) }, {
          stdin = true,
          stdout = function(_, text)
            dap.said = dap.said .. (text or "")
          end,
        })
        local requests = {
          { command = "initialize", arguments = { adapterID = "nvim-dap" } },
          { command = "launch", arguments = configuration },
          { command = "configurationDone" },
          { command = "continue", arguments = { threadId = 1 } },
        }
        for seq, request in ipairs(requests) do
          local body = vim.json.encode(vim.tbl_extend("keep", request, { seq = seq }))
          process:write(("Content-Length: %d\r\n\r\n%s"):format(#body, body))
        end
        dap.process = process
      end)
    end)
  end
  return dap
end

editor.test("a function is debugged with its unsaved text and the typed arguments", function()
  local dap, input = stand_in(), vim.ui.input
  package.loaded.dap = dap
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.input = function(_, confirm)
    confirm("21")
  end
  editor.open("loop.ll")
  local lines = { "define i32 @twice(i32 %x) {", "  %y = add i32 %x, %x", "  ret i32 %y", "}" }
  vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
  local target = { uri = vim.uri_from_bufnr(0), ["function"] = "@twice", parameters = { "i32 %x" } }
  require("irlens.dap").debug(target)
  vim.ui.input, package.loaded.dap = input, nil

  editor.await("the result", function()
    return dap.said:find("@twice returned 42", 1, true)
  end)
  dap.process:write(nil)
  editor.assert_match(dap.said, '"reason":"entry"')
  editor.assert_equal(dap.configurations.llvm[1].type, "irlens")
end)
