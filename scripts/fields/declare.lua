-- Words for declaring a Method's fields. Checking, completion and the reference page all come from these.

local field = {}

-- Tables do not remember the order of their keys, so each declaration is numbered as it is made.
local declared = 0

---@param type_name string
---@return fun(declaration: Field): Field
local function declarer(type_name)
  return function(declaration)
    declared = declared + 1
    declaration.type, declaration.order = type_name, declared
    return declaration
  end
end

field.number = declarer("number")
field.integer = declarer("integer")
field.boolean = declarer("boolean")
field.text = declarer("text")
--- A number, a boolean or text.
field.value = declarer("value")
--- Any plain data, unchecked.
field.data = declarer("data")
--- One of `options`.
field.choice = declarer("choice")
--- The name of something defined elsewhere; `from` says where.
field.name = declarer("name")
--- The name of an input. Scripts get a function that reads it.
field.input = declarer("input")
--- The PATH of a number.
field.path = declarer("path")
--- Items in order. No PATH reaches into a list.
field.list = declarer("list")
--- Entries under names of the designer's choosing. Scripts get them by name, and as a list sorted by name.
field.map = declarer("map")

--- A table with fixed keys.
---@param class string Its type name in annotations and in the reference.
---@param fields table<string, Field>
---@param declaration Field?
---@return Field
function field.record(class, fields, declaration)
  local record = declarer("record")(declaration or {})
  record.class, record.fields = class, fields
  return record
end

return field
