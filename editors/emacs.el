;;; -*- lexical-binding: t -*-
(define-derived-mode lockstep-mode prog-mode "Lockstep"
  "A mode for Lockstep's notations."
  (setq-local comment-start "// ")
  (modify-syntax-entry ?/ ". 124b")
  (modify-syntax-entry ?* ". 23")
  (modify-syntax-entry ?\n "> b")
  (setq font-lock-defaults '(nil)))

;; Add your own languages' endings to the list.
(dolist (ending '("pedal" "machine" "motion" "poosl" "mcrl2"
                  "props" "mcf" "satel" "lang" "rules" "contracts" "metamodel"))
  (add-to-list 'auto-mode-alist (cons (concat "\\." ending "\\'") 'lockstep-mode)))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(lockstep-mode "lockstep" "lsp" :initializationOptions (:timeLimit 10))))
(add-hook 'lockstep-mode-hook #'eglot-ensure)
