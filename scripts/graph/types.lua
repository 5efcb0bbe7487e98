-- Every type of node, by name. Each file in nodes/ has a family of them.

---@type table<string, NodeType>
local types = {}

for _, family in pairs(require("graph.nodes")) do
  for name, node_type in pairs(family) do
    types[name] = node_type
  end
end

return types
