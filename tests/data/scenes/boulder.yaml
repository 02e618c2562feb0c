# A spinning boulder. The test adds a shell of small grains that are pressed into it.
domain: {min: [-0.05, -0.05, -0.05], max: [0.05, 0.05, 0.05]}
dt: 4e-7
seed: 16
materials:
  putty: {density: 2500, young: 5e4, poisson: 0.3, restitution: 0.3, friction: 0.5}
particles:
  - {name: boulder, radius: 0.01, positions: [[0, 0, 0]], velocity: [0.1, 0, 0], spin: [10, 20, -30]}
