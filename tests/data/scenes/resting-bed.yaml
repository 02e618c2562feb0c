# A thousand grains drop a little way into a wide box, and soon come to rest.
domain: {min: [-0.01, -0.01, -0.01], max: [0.05, 0.05, 0.05]}
dt: 7e-6
materials:
  grain: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.2, friction: 0.5, tangential_damping: 1}
walls:
  - {name: box, box: {min: [0, 0, 0], max: [0.03, 0.03, 0.04]}}
particles:
  - {count: 1000, radius: 0.001, fill: {box: {min: [0, 0, 0], max: [0.03, 0.03, 0.018]}}}
