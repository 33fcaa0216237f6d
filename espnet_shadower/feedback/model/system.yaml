format: 1
guided: guided
listener: listener.pth
networks:
- network0
vocoder: piper
