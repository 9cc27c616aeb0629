# The game of the vectors' `doors` match. It has a door, a wall from a skill, zones and a filled block, under fog.
format: 2
name: doors
teams: [blue, red]
space:
  sight: 7
  walls:
    - {box: [[3, -2], [4, 2]], while: not room.opened, name: gate}
    - {box: [[-6, -1], [-4, 1]], filled: true}
  zones:
    well: {circle: 2, at: [0, 5]}
    yard: {box: [[5, -3], [9, 3]]}
room:
  variables: {opened: 0}
actors:
  mason:
    body: {speed: 6}
    skills: [rampart]
    activators: {buttons: [rampart]}
skills:
  rampart: {aim: point, range: 8, on_active: [{wall: {length: 4, radius: 0.25, name: ice}, for: 1}]}
