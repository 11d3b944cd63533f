# SPDX-License-Identifier: GPL-2.0-or-later
arm_ss.add(when: 'CONFIG_SABRELITE', if_true: files(
  'board.c',
))
