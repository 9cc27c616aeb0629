# SetState forces a clip, at a playback time and over a transition time, or fails with a code from -1 to -5.
game: ../../examples/duel.yaml
ticks: 24
commands:
  - {tick: 0, do: spawn, actor: ana, kind: knight}
  - {tick: 2, do: set_state, actor: ana, clip: smash}
  - {tick: 3, do: set_state, actor: ana, layer: base}
  - {tick: 4, do: set_state, actor: ana, layer: tail, clip: smash}
  - {tick: 5, do: set_state, actor: ana, layer: arms, clip: smash}  # a clip of another layer
  - {tick: 15, do: set_state, actor: ana, layer: base, clip: smash, playback_time: 0.3, transition_time: 0.4}
  - {tick: 18, do: look, actor: ana}
  - {tick: 20, do: set_controller, actor: ana, asset: null}
  - {tick: 21, do: set_state, actor: ana, layer: base, clip: smash}
expect:
  - {tick: 2, event: error, do: set_state, error: no_layer_name, code: -2}
  - {tick: 3, event: error, do: set_state, error: no_clip_name, code: -3}
  - {tick: 4, event: error, do: set_state, error: unknown_layer, code: -4}
  - {tick: 5, event: error, do: set_state, error: unknown_clip, code: -5}
  - {tick: 15, event: clip, layer: base, actionclip: smash, playback_time: 0.3, previous: idle, previous_time: 0.5,
      transition: null, transition_source: null, transition_duration: 0.4, blend: 0}
  - {tick: 18, event: state, controllers: {body: {layers: [
      {actionclip: smash, playback_time: 0.4, blend_time: 0.1, blend: 0.25}, {actionclip: rest}]}}}
  - {tick: 21, event: error, do: set_state, error: no_asset, code: -1}
never:
  - {tick: 15, event: error}
  - {event: clip, actionclip: smash, playback_time: 0}
