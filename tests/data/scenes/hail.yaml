# A few fast grains plough through a slow cloud of two sizes and bounce off its walls.
domain: {min: [0, 0, -0.01], max: [0.02, 0.02, 0.05], periodic: [x, y]}
dt: 2e-6
gravity: [0, 0, 0]
seed: 23
materials:
  grain: {density: 2500, young: 2e8, poisson: 0.3, restitution: 0.6, friction: 0.4, rolling_friction: 0.1}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: lid, plane: {point: [0, 0, 0.03], normal: [0, 0, -1]}}
particles:
  - name: cloud
    count: 600
    radius: {discrete: [[0.0004, 0.05], [0.001, 0.95]]}
    random_velocity: 0.05
    fill: {box: {min: [0, 0, 0], max: [0.02, 0.02, 0.012]}}
  - {name: hail, radius: 0.001, velocity: [3, 1, -12], positions: [[0.003, 0.004, 0.028], [0.012, 0.019, 0.02]]}
  - {name: sleet, radius: 0.0004, velocity: [-9, 2, 10], positions: [[0.01, 0.01, 0.015], [0.002, 0.015, 0.025]]}
