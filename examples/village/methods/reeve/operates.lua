local function attack(blow)
  return { operate = "attack", args = { target = { input = "target" }, blow = blow } }
end

---@type Operates
return {
  go_home = { operate = "move_to", args = { pos = { input = "self.home" }, pace = 2 } },
  close_in = {
    operate = "move_to",
    when = { far = { input = "target.distance_m", above = 2 } },
    args = { pos = { input = "target.pos", follow_m = 1 }, pace = 3 },
  },
  back_off = { operate = "move_to", args = { pos = { input = "query.throwing_place.pos" }, pace = 5 } },
  slash = attack("slash"),
  firepot = attack("firepot"),
  flurry = attack("flurry"),
}
