---@meta _
-- Scripts are written as Lua 5.1 and run on Luau. These are the additions that they have use for.

--- A position or a direction, in metres, with y up. It is a value, like a number, and cannot be changed.
---@class vector
---@field x number
---@field y number
---@field z number
---@operator add(vector): vector
---@operator sub(vector): vector
---@operator mul(number|vector): vector
---@operator div(number|vector): vector
---@operator unm: vector

---@class vectorlib
---@field zero vector
---@field one vector
---@field create fun(x: number, y: number, z: number): vector
---@field magnitude fun(v: vector): number
---@field normalize fun(v: vector): vector # The zero vector gives NaN.
---@field dot fun(a: vector, b: vector): number
---@field cross fun(a: vector, b: vector): vector
---@field angle fun(a: vector, b: vector, axis: vector?): number # In radians. It has a sign if there is an axis.
vector = {}

--- The first place at which a list holds a value.
---@param list any[]
---@param value any
---@param from integer?
---@return integer?
function table.find(list, value, from) end

--- Empties a table, and keeps its room.
---@param subject table
function table.clear(subject) end

--- A shallow copy.
---@generic T: table
---@param subject T
---@return T
function table.clone(subject) end

--- A list with room for `count` items, each of them `value`.
---@param count integer
---@param value any?
---@return any[]
function table.create(count, value) end

--- Makes a table read-only, and gives it back.
---@generic T: table
---@param subject T
---@return T
function table.freeze(subject) end

---@param subject table
---@return boolean
function table.isfrozen(subject) end

---@param x number
---@param min number
---@param max number
---@return number
function math.clamp(x, min, max) end

--- `from` when `share` is 0, and `to` when it is 1.
---@param from number
---@param to number
---@param share number
---@return number
function math.lerp(from, to, share) end

--- The nearest whole number. Halves go away from 0.
---@param x number
---@return integer
function math.round(x) end

---@param x number
---@return -1|0|1
function math.sign(x) end

---@param text string
---@param separator string? A comma, if it is left out.
---@return string[]
function string.split(text, separator) end

--- Whole numbers as 32 bits each.
---@class bit32lib
---@field band fun(...: integer): integer
---@field bor fun(...: integer): integer
---@field bxor fun(...: integer): integer
---@field bnot fun(bits: integer): integer
---@field btest fun(...: integer): boolean # Whether any bit is set in all of them.
---@field lshift fun(bits: integer, places: integer): integer
bit32 = {}
