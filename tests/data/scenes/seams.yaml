# Walls that coincide, abut and meet in shallow creases, a funnel that seats a grain, and two layers of facets in a tube.
domain: {min: [-0.012, -0.006, -0.004], max: [0.012, 0.006, 0.02]}
gravity: [10, 0, -100]
seed: 5
materials:
  sand: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.3, friction: 0.5, rolling_friction: 0.1}
  steel: {young: rigid, restitution: 0.3, friction: 0.4, twisting_friction: 0.8}
walls:
  - {name: belt, material: steel, box: {min: [-0.01, -0.005, -0.001], max: [-0.003, 0.005, 0]}, motion: {conveyor: {velocity: [0.1, 0, 0]}}}
  - {name: tank, material: steel, box: {min: [-0.01, -0.005, 0], max: [0.01, 0.005, 0.019]}}
  - {name: plate, material: sand, disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.003}}
  - {name: ramp, material: steel, plane: {point: [0.004, 0, 0], normal: [-0.05, 0, 1]}}
  - {name: funnel, material: steel, cylinder: {from: [0.006, 0, 0.008], to: [0.006, 0, 0.009], radius: [0, 0.003]}}
  - {name: facets, material: steel, mesh: {file: drum.obj, scale: 0.0003, rotate: {axis: [0, 1, 0], degrees: 18}, translate: [-0.005, 0, 0.013]}}
  - {name: tube, material: sand, cylinder: {from: [-0.005, -0.002, 0.013], to: [-0.005, 0.002, 0.013], radius: 0.00265}}
  - {name: liner, material: sand, mesh: {file: drum.obj, scale: 0.0003, rotate: {axis: [0, 1, 0], degrees: 18}, translate: [-0.005, 0, 0.012994]},
     motion: {conveyor: {velocity: [0, 0.001, 0]}}}
particles:
  - {material: sand, count: 70, radius: {uniform: [0.0007, 0.001]}, random_velocity: 0.1, fill: {box: {min: [-0.01, -0.005, 0], max: [0.01, 0.005, 0.006]}}}
  - {material: sand, radius: 0.001, positions: [[0.006, 0, 0.0091], [-0.005, 0, 0.01135]]}
