# Columns whose sideways motion has died away so far that it underflows, and so leaves zeros of either sign.
domain: {min: [-0.02, -0.02, -0.004], max: [0.02, 0.02, 0.02]}
gravity: [0, 0, -100]
materials:
  sand: {density: 2500, young: 3e6, poisson: 0.3, restitution: 0.2, friction: 0.7, rolling_friction: 0.3}
walls:
  - {name: floor, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}
  - {name: step, disk: {center: [0.008, 0.008, 0.002], normal: [0, 0, 1], radius: 0.0045}}
particles:
  - radius: 0.001
    random_velocity: 1e-41
    positions: [[0, 0, 0.001], [0.003, 0, 0.001], [0.006, 0, 0.001], [0.009, 0, 0.001], [0, 0.003, 0.001], [0, 0.006, 0.001],
                [0, 0, 0.003], [0.003, 0, 0.003], [0.006, 0, 0.003], [0.006, 0.006, 0.003], [0.009, 0.006, 0.003],
                [0.006, 0.009, 0.003], [0.009, 0.009, 0.003], [0.009, 0.009, 0.005]]
  - {name: passer_by, radius: 0.001, velocity: [0.5, 0, 0], positions: [[-0.018, -0.01, 0.001]]}
