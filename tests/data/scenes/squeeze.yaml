# A grain between two plates is sheared, and then squeezed.
domain: {min: [-0.05,-0.05,-0.5], max: [0.05,0.05,0.3]}
gravity: [0,0,0]
dt: 1e-6
materials:
  s: {density: 2500, young: 10000000.0, poisson: 0.3, restitution: 0.1, friction: 1, tangential_damping: 1, rolling_friction: 2}
walls:
  - {name: lo, plane: {point: [0,0,0], normal: [0,0,1]}}
  - {name: hi, plane: {point: [0,0,0.00398], normal: [0,0,-1]}, motion: [{translate: {velocity: [0.0002,0,0]}, from: 0.01, until: 0.02}, {translate: {velocity: [0,0,-0.003]}, from: 0.03, until: 0.05}]}
particles: [{radius: 0.002, positions: [[0,0,0.00199]]}]
