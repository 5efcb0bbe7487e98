// A game whose own LuaJIT calls into hotwit, and is called back from inside hotwit's Lua.

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include "duel.h"

static uint32_t tell_lua(void* lua, HotwitProposal* proposal) {
  lua_getglobal(lua, "heard");
  lua_pushstring(lua, text_of(proposal->name));
  CHECK(lua_pcall(lua, 1, 0, 0) == 0);
  return HOTWIT_ALLOW;
}

static int duel(lua_State* lua) {
  HotwitHost* host = stock_host(1);
  OK(hotwit_host_add_hook(host, tell_lua, NULL, lua));
  lua_pushinteger(lua, (lua_Integer)begin_duel(host).start_count);
  OK(hotwit_host_free(host));
  return 1;
}

int main(void) {
  lua_State* lua = luaL_newstate();
  luaL_openlibs(lua);
  lua_register(lua, "duel", duel);
  CHECK(!luaL_dostring(lua,
                       "local names = {}\n"
                       "function heard(name) pcall(error); names[#names + 1] = name end\n"
                       "assert(duel() > 0)\n"
                       "print(jit.version, table.concat(names, ' '))"));
  lua_close(lua);
  return 0;
}
