# Clumps, pellets and cement among spheres, under a driven paddle. Bonds break all along.
domain: {min: [0, -0.008, -0.001], max: [0.016, 0.008, 0.014], periodic: [x]}
gravity: [0, 0, -100]
dt: 1.2e-5
seed: 1
materials:
  ore: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1, surface_energy: 0.02}
  clay: {density: 2000, young: 2e6, poisson: 0.3, restitution: 0.4, friction: 0.3, surface_energy: 0.1}
  steel: {young: rigid, restitution: 0.4, friction: 0.4, rolling_friction: 0.1, surface_energy: 0.02}
shapes:
  rice: {spheres: [[-0.001, 0, 0, 0.0007], [0, 0, 0, 0.0008], [0.001, 0, 0, 0.0007]]}
  stone: {spheres: [[0, 0, 0, 0.0009], [0.0009, 0, 0, 0.0007], [0, 0.0008, 0.0003, 0.0007]]}
  pellet: {spheres: [[0, 0, 0, 0.0007], [0.0013, 0, 0, 0.0007], [0.0006, 0.0011, 0, 0.0007]], bonds: binder}
bonds:
  - {name: binder, young: 2e5, tensile_strength: 8e3, shear_strength: 8e3}
  - {name: rust, young: 1e5, tensile_strength: 3e3, gap: 0.15, between: [ore, ore]}
  - {name: cement, young: 1e5, tensile_strength: 6e3, shear_strength: 1e4, radius: 0.8, gap: 0.6, between: [ore, ore], at: 0.0045}
walls:
  - {name: floor, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: back, material: steel, plane: {point: [0, 0.005, 0], normal: [0, -1, 0]}}
  - name: paddle
    material: steel
    mesh: {file: ridge.obj, scale: 0.0005, translate: [0.003, 0, 0.0085]}
    body: {mass: 2e-4, inertia: [1e-9, 2e-9, 2e-9], velocity: [0.2, 0, -0.6], spin: [20, 40, 0]}
particles:
  - {name: pegs, material: ore, shape: stone, count: 2, frozen: true, fill: &bed {box: {min: [0, -0.0075, 0], max: [0.016, 0.005, 0.007]}}}
  - {name: rice, material: ore, shape: rice, count: 14, velocity: [0, -0.2, -0.3], random_velocity: 0.3, spin: [100, 0, 200], torque: [0, 0, 1e-7], fill: *bed}
  - {name: stones, material: clay, shape: stone, count: 6, radius: {uniform: [0.001, 0.0012]}, random_velocity: 0.3, fill: *bed}
  - {name: pellets, material: clay, shape: pellet, count: 8, velocity: [0, 0, -0.5], random_velocity: 0.4, fill: *bed}
  - {name: sand, material: ore, count: 25, radius: {uniform: [0.0007, 0.0009]}, random_velocity: 0.3, force: [[0, 0, 0, 0], [0.01, 4e-4, 0, 0]], fill: *bed}
  # The rust between these two snaps at once, and they meet again across the periodic face.
  - {name: left, material: ore, radius: 0.0008, positions: [[0.0072, -0.007, 0.013]], velocity: [-2.2, 0, 0]}
  - {name: right, material: ore, radius: 0.0008, positions: [[0.0088, -0.007, 0.013]], velocity: [0.4, 0, 0]}
emitters:
  - {name: hail, material: clay, shape: pellet, count_rate: 400, velocity: [0, 0, -1.2], region: &sky {box: {min: [0.007, -0.005, 0.007], max: [0.016, 0.004, 0.012]}}}
  - {name: seed, material: ore, shape: rice, count_rate: 300, velocity: [0, 0, -0.8], region: *sky}
sinks:
  - {name: drain, from: 0.003, region: {box: {min: [0.009, -0.003, 0], max: [0.013, 0.001, 0.0012]}}}
probes:
  - {name: bed, material: ore, region: {box: {min: [0, -0.006, 0], max: [0.016, 0.005, 0.004]}}}
