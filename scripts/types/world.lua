---@meta world
-- What `require("world")` gives: the world as it really is.
-- Only observer.lua and reviewer.lua may require it. Every other script reads Memory.

---@class worldlib
local world = {}

--- Uses a sense. Each of the nearest things in view, up to its `attention`, gets a memory, or has its memory refreshed,
--- with its true position and properties. Spoiling those, weighing and forgetting are left to the caller.
--- The next look refills the three lists.
---@param sense live.Sense
---@return Memory[] seen Nearest first. The dead are seen only by those who remember them.
---@return Memory[] new Those of `seen` that were not remembered before. Their importance is 0.
---@return Memory[] gone Those seen dead, and those that are not where they were believed to be.
function world.look(sense) end

--- Remembers the source of an event, as if it had been seen.
---@param event Message One of this turn's messages, of type "event".
---@return Memory? source Nothing if it has none, or that is the agent itself or of a kind that is not noticed.
---@return boolean is_new
function world.reveal(event) end

--- A property of the thing that a memory is of, as it really is. The memory does not change.
---@param memory Memory
---@param property PropertyName
---@return any value Nil if the thing has been removed, or lacks the property.
---@nodiscard
function world.truth(memory, property) end

return world
