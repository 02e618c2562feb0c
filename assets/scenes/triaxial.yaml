# A cube of sand is pressed from all sides, and then shortened until it yields.
# Run it with --time 0.65. Each side holds 128 N, which is about 20 kPa and drifts a little with its area.
domain: {min: [-0.055, -0.055, -0.085], max: [0.055, 0.055, 0.085]}
gravity: [0, 0, 0]

materials:
  sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  smooth: {young: rigid, restitution: 0.3, friction: 0, rolling_friction: 0}

# The top and bottom press the loose grains into a cube. The sides join in at 0.1 s, and shortening starts at 0.15 s.
walls:
  - name: left
    material: smooth
    plane: {point: [-0.04, 0, 0], normal: [1, 0, 0]}
    motion: {servo: &load {direction: [1, 0, 0], force: 128, max_speed: 0.5}, from: 0.1}
  - name: right
    material: smooth
    plane: {point: [0.04, 0, 0], normal: [-1, 0, 0]}
    motion: {servo: {<<: *load, direction: [-1, 0, 0]}, from: 0.1}
  - name: front
    material: smooth
    plane: {point: [0, -0.04, 0], normal: [0, 1, 0]}
    motion: {servo: {<<: *load, direction: [0, 1, 0]}, from: 0.1}
  - name: back
    material: smooth
    plane: {point: [0, 0.04, 0], normal: [0, -1, 0]}
    motion: {servo: {<<: *load, direction: [0, -1, 0]}, from: 0.1}
  - name: bottom
    material: smooth
    plane: {point: [0, 0, -0.08], normal: [0, 0, 1]}
    motion:
      - {servo: {<<: *load, direction: [0, 0, 1]}, until: 0.15}
      - {translate: {velocity: [0, 0, 0.016]}, from: 0.15, until: 0.65}
  - name: top
    material: smooth
    plane: {point: [0, 0, 0.08], normal: [0, 0, -1]}
    motion:
      - {servo: {<<: *load, direction: [0, 0, -1]}, until: 0.15}
      - {translate: {velocity: [0, 0, -0.016]}, from: 0.15, until: 0.65}

particles:
  - name: sample
    material: sand
    count: 3200
    diameter: {uniform: [0.0044, 0.0066]}
    fill: {box: {min: [-0.04, -0.04, -0.08], max: [0.04, 0.04, 0.08]}}

probes:
  - {name: core, stress: true, region: {box: {min: [-0.034, -0.034, -0.026], max: [0.034, 0.034, 0.026]}}}

results:
  - {name: confining stress, mean: core_sxx, factor: 0.001, from: 0.15, unit: kPa}
  - {name: peak stress ratio, peak: core_szz, over: core_sxx, from: 0.15}
  - {name: final stress ratio, mean: core_szz, over: core_sxx, from: 0.55}

view: {target: [0, 0, 0], distance: 0.32, color: layer, walls: outline}
