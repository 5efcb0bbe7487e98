-- One graph for both squads. Characters (presets/firefight) and orders make the difference between them.

local alive = { input = "target.alive", is = true }
local in_sight = { input = "target.age_s", below = 1 }
local vehicles_allowed = { input = "order.vehicles", is = true }
local may_fire = { input = "order.hold_fire", is = false }

---@type GraphPlanMethod
return {
  kind = "graph",
  think_interval_s = 0.1,
  enemy = "soldier",

  params = {
    vitality = { type = "number", value = 100, help = "The damage that kills it. It is sent to the game at birth." },
    pace = { type = "number", value = 3.5, help = "Metres a second." },
    panic_pace = { type = "number", value = 6 },
    aim_s = { type = "number", value = 0.7, help = "The time that a shot takes." },
    damage = { type = "number", value = 8 },
    range_m = { type = "number", value = 24 },
    accuracy = { type = "number", value = 0.6, help = "The share of its shots that hit." },
    has_called_contact = { type = "boolean", value = false, scope = "squad" },
  },

  tags = {
    mounted = { when = { seated = { input = "self.seat", is = "gunner" } } },
    alert = { when = { remembers_enemy = { input = "enemy.age_s", below = 30 } } },
    in_combat = { when = { sees_enemy = { input = "enemy.age_s", below = 1 } } },
  },

  locks = { gun = { scope = "squad" } },

  nodes = {
    root = { children = { "kit_out", "zone_effect", "self_preservation", "vehicles", "combat", "hunt", "idle" } },

    kit_out = { type = "one_off", children = "equip" },
    equip = { raise = "equip", args = { vitality = { input = "params.vitality" } } },

    -- The gas names `confused` as its subgraph.
    zone_effect = { type = "zone" },
    confused = { type = "probabilistic", children = { "stumble", "stand_dazed" } },
    stumble = { operate = "stumble", args = { pace = { input = "params.pace" } }, weight = 3 },
    stand_dazed = { task = "pause", args = { least_s = 0.3, most_s = 1 } },

    self_preservation = { children = { "take_cover", "patch_up" } },
    take_cover = {
      type = "firing_position",
      cover = true,
      about = "soldier",
      suits = { alive = alive },
      when = { hurt = { input = "self.health", below = 0.35 } },
      enter_when = { under_fire = { input = "event.hit.age_s", below = 1 } },
      cooldown_s = 8,
      children = "hide_and_heal",
    },
    hide_and_heal = { type = "sequential", children = { "take_position", "bandage" } },
    patch_up = {
      subgraph = "bandage",
      unless_tags = "in_combat",
      when = { hurt = { input = "self.health", below = 0.3 } },
    },
    bandage = { operate = "bandage" },

    -- It is in no list: the leader's death puts it into one.
    panic = { type = "sequential", children = { "cry_out", "run_home", "cower" } },
    cry_out = { raise = "shout", args = { line = "The captain's down!" }, cooldown_s = 20 },
    run_home = { act = "run_home" },
    cower = { wait_s = 3 },

    vehicles = { children = { "dismount", "serve_gun", "right_vehicle", "man_gun" } },
    dismount = { operate = "dismount", tags = "mounted", when = { barred = { input = "order.vehicles", is = false } } },
    serve_gun = { tags = "mounted", children = { "fire_at_will", "scan" } },
    right_vehicle = {
      about = "vehicle",
      when = { ordered = vehicles_allowed },
      starts_when = { overturned = { input = "target.overturned", is = true } },
      roles = { front = "lend_a_hand", back = "lend_a_hand" },
      cooldown_s = 3,
    },
    lend_a_hand = { type = "sequence", children = { "close_in", "heave" } },
    close_in = { act = "close_in" },
    heave = { operate = "heave" },
    man_gun = {
      type = "sequence",
      about = "vehicle",
      suits = { upright = { input = "target.overturned", is = false }, free = { input = "target.manned", is = false } },
      tags = "alert",
      when = { ordered = vehicles_allowed },
      lock = "gun",
      children = { "close_in", "board" },
    },
    board = { operate = "board" },

    combat = { tags = "in_combat", when = { may_fire = may_fire }, children = { "call_contact", "engage" } },
    call_contact = {
      type = "sequence",
      enter_when = { first = { input = "params.has_called_contact", is = false } },
      children = { "mark_contact", "shout_contact" },
    },
    mark_contact = { set = "has_called_contact", args = { to = true } },
    shout_contact = { raise = "shout", args = { line = "Contact!" } },
    engage = {
      about = "soldier",
      suits = { alive = alive, in_sight = in_sight },
      prefer = {
        near = { input = "target.distance_m", from = 30, to = 0 },
        leader = { input = "target.leads", weight = 3 },
      },
      children = { "point_blank", "fight_from_position", "fire" },
    },
    point_blank = { impulse = "fire", when = { near = { input = "target.distance_m", below = 5 } } },
    fight_from_position = { type = "firing_position", range_m = 17, timeout_s = 8, children = "move_and_fire" },
    move_and_fire = { children = { "fire_on_the_move", "volley" } },
    fire_on_the_move = {
      type = "parallel",
      ends_on = "first",
      when = { away = { input = "position.distance_m", above = 0.5 } },
      children = { "take_position", "keep_firing" },
    },
    keep_firing = { type = "repeat", children = "fire" },
    volley = { type = "looping", children = { "burst", "breathe" } },
    burst = { type = "repeat", times = 3, children = "fire" },
    breathe = { task = "pause", args = { least_s = 0.2, most_s = 0.6 } },
    fire_at_will = { subgraph = "fire", about = "soldier", suits = { alive = alive, in_sight = in_sight } },
    fire = { act = "fire" },

    -- A search that finds nobody fails, and that enemy is then left alone.
    hunt = { tags = "alert", unless_tags = "in_combat", allowed = false, children = "search" },
    search = {
      type = "sequence",
      about = "soldier",
      suits = { alive = alive },
      prefer = { fresh = { input = "target.age_s", from = 30, to = 0 } },
      avoid_failed_s = 15,
      timeout_s = 15,
      children = { "go_and_look", "look_around", "give_up" },
    },
    go_and_look = { act = "go_and_look" },
    look_around = { operate = "look_around" },
    give_up = { task = "fail" },

    idle = { children = { "man_post", "scan" } },
    man_post = { type = "firing_position", children = "keep_watch" },
    keep_watch = { type = "looping", children = { "take_position", "scan" } },
    take_position = { act = "take_position", enter_when = { away = { input = "position.distance_m", above = 0.5 } } },
    scan = { task = "pause", args = { least_s = 2, most_s = 4 } },

    -- Only the captain's preset adds this.
    urge_on = { impulse = "shout_forward", mode = "effect", cooldown_s = 20 },
    shout_forward = {
      raise = "shout",
      args = { line = "Forward!" },
      when = { advancing = { input = "order.name", is = "advance" } },
    },
  },

  stimuli = { panic = { event = "leader_died", into = "self_preservation", lasts_s = 2 } },

  styles = {
    aggressive = { forbid = "take_cover", skew = { pace = { path = "plan.params.pace.value", times = 1.15 } } },
    defensive = { skew = { caution = { path = "plan.nodes.take_cover.when.hurt.below", plus = 0.2 } } },
    hunter = { allow = "hunt", forbid = "fight_from_position" },
    fearless = { forbid = { "panic", "take_cover" } },
    gunner = { forbid = "self_preservation", skew = { gun = { path = "plan.params.damage.value", times = 2 } } },
  },
  seats = { gunner = "gunner" },

  orders = {
    muster = { zone = "camp", hold_fire = true, vehicles = true, next = { advance = { after_s = 9 } } },
    advance = { zone = "field", areas = "rocks", style = "aggressive", next = { fall_back = { losses = 0.2 } } },
    fall_back = { zone = "camp", areas = "tents", style = "defensive", vehicles = true },

    watch = { zone = "post", areas = "gate", next = { defend = { sighted = true } } },
    defend = { zone = "post", style = "defensive", next = { sweep = { calm_s = 3 } } },
    sweep = { zone = "field", style = "hunter", next = { watch = { calm_s = 25 } } },
  },
}
