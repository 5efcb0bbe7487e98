-- What `hotwit new-mind --kind graph` writes into each file.

---@type Starter
return {
  plan = [[
  nodes = {
    root = {
      children = {
        -- "eat",
        "rest",
      },
    },
    -- eat = { about = "food", act = "approach" },
    rest = { act = "rest" },
  },]],
  acts = [[
  rest = { lasts_s = 1 },]],
}
