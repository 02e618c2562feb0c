# Wet grains are blown about a mesh, two floors that coincide and a groove, and hang from a lid that rises.
domain: {min: [0, 0, -0.004], max: [0.012, 0.009, 0.02], periodic: [x, y]}
gravity: [0, 0, -60]
dt: 2e-5
seed: 5
fluid: {density: 30, viscosity: 1e-4, file: wet-wind.csv}
materials:
  sand: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.4, rolling_friction: 0.1,
         surface_tension: 0.07, liquid_content: 0.05, viscosity: 0.005}
  steel: {young: rigid, restitution: 0.7, friction: 0.3, contact_angle: 40}
walls:
  - {name: floor, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: belt, material: steel, plane: {point: [0, 0, 0], normal: [0, 0, 1]}, motion: {conveyor: {velocity: [0.1, 0, 0]}}}
  - {name: ridge, material: steel, mesh: {file: ridge.obj, scale: 0.0005, translate: [0.006, 0.004, 0]}}
  - name: lid
    material: steel
    plane: {point: [0, 0, 0.009], normal: [0, 0, -1]}
    motion: [{translate: {velocity: [0, 0, -0.35]}, until: 0.006}, {translate: {velocity: [0, 0, 0.2]}, from: 0.007}]
particles:
  - {material: sand, count: 100, radius: {uniform: [0.0005, 0.0009]}, random_velocity: 0.2, fill: {box: {min: [0, 0, 0], max: [0.012, 0.009, 0.009]}}}
emitters:
  - {name: feed, material: sand, radius: 0.0005, count_rate: 2000, count: 20, region: {box: {min: [0, 0, 0], max: [0.012, 0.009, 0.007]}}}
probes:
  - {name: bed, stress: true}
