# A thin stream strikes a smooth, tilted plate. Impacts are so short that most rows fall between them.
domain: {min: [-0.2, -0.2, -0.01], max: [0.2, 0.2, 0.1]}
gravity: [0, 0, 0]
materials:
  a: {density: 2500, young: 1e9, poisson: 0.3, restitution: 0.5, friction: 0}
walls:
  - {name: f, plane: {point: [0, 0, 0], normal: [0, 0.6, 0.8]}}
emitters:
  - diameter: 0.003
    mass_rate: 0.02
    velocity: [0, 0, -2]
    region: {box: {min: [-0.02, -0.02, 0.04], max: [0.02, 0.02, 0.06]}}
