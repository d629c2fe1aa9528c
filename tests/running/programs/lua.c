// Runs the Lua script that its argument names.
#include <lauxlib.h>
#include <lualib.h>

int main(int argc, char **argv) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  int failed = luaL_dofile(state, argv[argc - 1]);
  if (failed)
    puts(lua_tostring(state, -1));
  lua_close(state);
  return failed;
}
