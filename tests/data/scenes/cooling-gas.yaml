# The set-up of reference/bulk4_free_cooling.csv.
domain: {min: [0, 0, 0], max: [0.175, 0.175, 0.175], periodic: [x, y, z]}
gravity: [0, 0, 0]
dt: 1e-5
materials:
  grain: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.9, friction: 0}
particles:
  - {count: 4000, diameter: 0.005, random_velocity: 0.5, fill: {box: {min: [0, 0, 0], max: [0.175, 0.175, 0.175]}}}
