// Puts the shared part of the `skulk` module together.
#include "lua/api/api.h"

#include "lua/api/agent.h"
#include "lua/api/edits.h"
#include "lua/api/host_objects.h"
#include "lua/api/obstacle.h"
#include "lua/api/request.h"
#include "lua/api/shapes.h"
#include "lua/api/vector.h"
#include "lua/api/world.h"

void api_open(lua_State *L, const luaL_Reg *world_methods, const luaL_Reg *agent_methods) {
    MARK_STACK(L);
    world_define_type(L, world_methods);
    obstacle_define_type(L);
    edits_define_piece_type(L);
    request_define_type(L);
    host_objects_define_type(L);
    agent_define_type(L, agent_methods);

    lua_newtable(L);
    vector_open(L);
    shapes_add_functions(L);
    lua_pushliteral(L, SKULK_VERSION);
    lua_setfield(L, -2, "version");
    ASSERT_PUSHED(L, 1);
}
