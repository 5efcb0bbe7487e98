---@meta board
-- What `require("board")` gives: what agents share. A script reads it as it stood when the tick began. What it changes is
-- applied after every agent's turn, in their order. An agent that reads it does not doze.

---@class boardlib
local board = {}

---@class BoardSquad
---@field name string
---@field order string?
---@field ordered_at_s number
---@field size integer # With those who have been removed since it was last given members.
---@field alive integer

---@class BoardPosition
---@field id number # The same for the same place.
---@field area string
---@field at number[]

---@class BoardZone
---@field name string
---@field positions BoardPosition[]
---@field subgraph string?
---@field style string?
---@field params table<string, any>
---@field strength number

---@return BoardSquad?
---@nodiscard
function board.squad() end

--- An order that the game has defined.
---@param name string
---@return live.Order?
---@nodiscard
function board.order(name) end

--- Moves the agent's squad on to another order. Of several in one tick, the first counts.
---@param name string
function board.give_order(name) end

--- Sends an event to the rest of the agent's squad.
---@param name string
---@param data table
function board.tell_squad(name, data) end

--- Tells other agents of a memory or, with none, only of an event.
---@param to "near"|"allies"|"squad"
---@param range_m number
---@param event string?
---@param memory Memory?
function board.tell(to, range_m, event, memory) end

---@param name string
---@return { points: vector[], digest: number }?
---@nodiscard
function board.route(name) end

---@param name string
---@return BoardZone?
---@nodiscard
function board.zone(name) end

--- The last of the zones that the agent is inside.
---@return BoardZone?
---@nodiscard
function board.zone_here() end

--- The agent sees its own writes at once.
---@param key string
---@return any
---@nodiscard
function board.get(key) end

---@param key string
---@param value any Plain data or a vector. A memory is kept as its id, until another entity has that. Nil takes it away.
---@param about Memory? It goes too once another entity has this one's id.
function board.set(key, value, about) end

--- Asks for a key, or keeps it. A claim lapses after any think that does not make it again, and with the agent.
---@param key string
function board.claim(key) end

--- Takes back a claim that this think has made.
---@param key string
function board.release(key) end

---@param key string
---@return "self"|"other"|nil
---@return number since_s
---@return integer? slot Which it holds, of a key `slot ID of N`. That has room for N holders.
---@nodiscard
function board.holder(key) end

return board
