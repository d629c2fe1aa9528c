print(pcall(error, { code = 7 }) == false, select(2, pcall(error, "plain", 0)))
print(pcall(function()
  return 1 + {}
end))
print(xpcall(string.rep, function(message)
  return "handled: " .. message
end))

print(("%5d|%-8s|%08.3f|%x|%q|%g|%a"):format(42, "ir", math.pi, 255, 'a"\n', 1e100, 0.75))
print(1 / 3, 2 ^ 53, 7 // 2, -7 % 3, math.sin(1), math.huge, tonumber("0x1p4"), tonumber("1e-3"))
print((("the quick brown fox"):gsub("%w+", string.upper)), ("k=v"):match("(%a+)=(%a+)"))

local numbers = {}
for index = 1, 2000 do
  numbers[index] = ("%04d"):format(index * 7919 % 2003)
end
table.sort(numbers)
print(table.concat(numbers, " ", 1, 5), #numbers)

local squares = coroutine.wrap(function()
  for index = 1, 3 do
    coroutine.yield(index * index)
  end
  error("no more")
end)
print(squares(), squares(), squares(), pcall(squares))

local file = assert(io.tmpfile())
file:write("first\n", 2.5, " rest")
file:seek("set")
print(file:read("l", "n", "a"))
file:close()
collectgarbage()
