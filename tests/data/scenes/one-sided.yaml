# Only the grain's material gives dampings.
domain: {min: [-0.3,-0.3,-0.1], max: [0.3,0.3,0.3]}
materials:
  a: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.5, friction: 0.5, rolling_friction: 0.3, rolling_damping: 0.01, tangential_damping: 1}
  w: {young: rigid, restitution: 0.5, friction: 0.5, rolling_friction: 0.3}
walls: [{material: w, plane: {point: [0,0,0], normal: [0,0,1]}}]
particles: [{material: a, radius: 0.0025, positions: [[0,0,0.0025]], velocity: [0.1,0,0]}]
