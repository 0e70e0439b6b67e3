;;; Acts out one story of story_test.go, by typing keys.  -*- lexical-binding: t; -*-

(package-initialize)

;; The three lines of the manual.
(add-to-list 'load-path (expand-file-name "../../editors/emacs"))
(require 'lemmata)
(lemmata-autostart-mode)

(defconst testdata (expand-file-name "testdata/"))
(defconst folder (file-name-as-directory (or (getenv "STORY_FOLDER") ".")))
(defconst conjecture "1. Conjecture pc(S,I) = cs implies top(queue(S)) = I: closes this goal")

(set-frame-width nil 160)
(transient-mark-mode)
(setq make-backup-files nil
      eglot-sync-connect t
      eglot-connect-timeout 60
      jsonrpc-default-request-timeout 60)

(defun press (keys)
  (execute-kbd-macro (kbd keys))
  (set-buffer (window-buffer)))

(defmacro await (form part)
  "Wait until FORM gives text that has PART, and return that text."
  `(let ((deadline (+ (float-time) 60)) got)
     (while (not (string-search ,part (setq got (format "%s" ,form))))
       (when (> (float-time) deadline)
         (error "%S lacks %S:\n%s" ',form ,part got))
       (accept-process-output nil 0.02))
     got))

(defun text (name)
  (with-current-buffer name (buffer-substring-no-properties (point-min) (point-max))))

(defun page () (text "*lemmata goal*"))

(defun edit (name)
  (find-file (concat folder name))
  (run-hooks 'post-command-hook))

(defun await-goals (count)
  (await (progn (flymake-start) (list (length (lemmata--open-goals)))) (format "(%d)" count)))

(defun assert-numbered (text)
  (let ((numbers (cl-loop for line in (split-string text "\n")
                          when (string-match "\\` ?\\([0-9]+\\)\\. " line)
                          collect (string-to-number (match-string 1 line)))))
    (cl-assert (and (cdr numbers) (equal numbers (number-sequence 1 (length numbers)))) nil "%s" text)))

(defun choose-first (title &optional meanwhile)
  "Choose TITLE from a menu that sorts backwards unless told otherwise.
A menu waits only so long for the learner, so it may have to be opened again."
  (let ((completing-read-function
         (lambda (_prompt table &rest _)
           (let* ((order (or (completion-metadata-get (completion-metadata "" table nil) 'display-sort-function)
                             (lambda (titles) (sort titles #'string>))))
                  (titles (funcall order (all-completions "" table))))
             (unless (string-prefix-p title (car titles)) (throw 'menu (car titles)))
             (assert-numbered (string-join titles "\n"))
             (when meanwhile (funcall meanwhile))
             (car titles)))))
    (await (catch 'menu (press "C-c ; a") title) title)))

(defun move-to (title)
  "Put point on the suggestion with TITLE, in the goal buffer."
  (assert-numbered (await (unless (string-search "Looking for" (page)) (page)) title))
  (press "C-c ; g")
  (while (not (string-search title (thing-at-point 'line)))
    (press "n")))

(defmacro refused (message &rest body)
  `(let ((said (condition-case failure (progn ,@body "nothing") (user-error (cadr failure)))))
     (cl-assert (string-search ,message said) nil "Want a refusal, have %s" said)))

(defun story-cafeobj (&optional mode)
  (edit "proof.cafe")
  (cl-assert (eq major-mode (or mode 'lemmata-cafeobj-mode)))
  (await-goals 3)
  (press "C-c ; g")
  (await (page) "No goal at point.")
  (press "C-c ; n")
  (cl-assert (looking-at "red "))
  (await (page) "mutex: open\n\nAssumptions\n  eq pc(s,k) = ws .\n")
  (await (page) "\nLeft to show\n  not (pc(s,j) = cs)\n")
  (await (page) conjecture)
  (choose-first conjecture)
  (await-goals 2)
  (await (page) "mutex: closed")
  (cl-assert (eq (eglot-current-server) (with-current-buffer "qlock.cafe" (and lemmata-mode (eglot-current-server)))))

  (press "C-c ; n")
  (move-to "1. Use inv1(s,i): closes this goal")
  (press "C-n RET") ; on its reason
  (cl-assert (equal (buffer-name) "proof.cafe"))
  (await-goals 1)

  (press "M-< C-c ; p")
  (cl-assert (looking-at "red "))
  (choose-first "1. Use ")
  (await-goals 0)
  (save-some-buffers t))

(defun story-prove ()
  (edit "qlock.cafe")
  (search-forward "eq mutex")
  (press "C-c ; a RET")
  (await (text "qlock.cafe") "-- mutex is proved.")
  (save-some-buffers t))

(defun story-cafeobj-mode ()
  (load "/usr/share/doc/cafeobj/cafeobj-mode.el.gz")
  (story-cafeobj 'cafeobj-mode))

(defun story-pvs ()
  (edit "flight/separation.pvs")
  (cl-assert (eq major-mode 'lemmata-pvs-mode))
  (await-goals 3)
  (press "C-c ; n C-c ; g")
  (await (page) "\n    dist_shift: LEMMA dist(x + k, y + k) = dist(x, y)\n    It is ranked ")
  (move-to "1. Use (rewrite \"dist_shift\")")
  (press "RET")

  (press "C-s (comment RET")
  (await (page) "sensor_error: open\n")
  (kill-new "no sequent")
  (refused "That text has no sequent" (press "C-c ; s"))
  (kill-new (text (find-file-noselect (concat testdata "sensor_error.sequent"))))
  (press "C-c ; s")
  (await (page) "for the given sequent\n\nAssumptions\n  dist(-own, -measured) >= margin + error\n")
  (press "C-p")
  (await (page) "sensor_error: open\n")
  ;; The same again from a region in another buffer, as from the prover's.
  (kill-new "no sequent")
  (press "C-n C-x b sensor_error.sequent RET C-x h M-x lemmata-sequent RET C-x b separation.pvs RET")
  (await (page) "for the given sequent")
  (move-to "Use (rewrite \"dist_mirror\")")
  (press "RET")

  (press "C-s mirrored RET")
  (await (page) "mirrored: open")
  (choose-first "1. Use ")
  (save-some-buffers t))

(defun type-into (name)
  (with-current-buffer name
    (save-excursion (goto-char (point-min)) (insert "-- typed\n"))))

(defun story-outdated ()
  (edit "proof.cafe")
  (await-goals 3)
  (press "C-c ; n C-c ; g")
  ;; A file that was not even open when the menu came up.
  (refused "changed" (choose-first conjecture (lambda () (type-into (find-file-noselect (concat folder "qlock.cafe"))))))
  (dolist (name '("qlock.cafe" "proof.cafe"))
    (refused "changed" (choose-first conjecture (lambda () (type-into name)))))
  (press "M-<")
  (await (page) "No goal at point.")
  (press "C-s Open: RET C-s red RET")
  (move-to conjecture)
  (type-into "qlock.cafe")
  (refused "changed" (press "RET"))

  (pop-to-buffer "proof.cafe")
  (with-current-buffer "qlock.cafe" (read-only-mode))
  (cl-assert (eq 'refused (condition-case nil (choose-first conjecture) (buffer-read-only 'refused))))
  ;; The server knows this buffer's file, but not its text.
  (with-current-buffer "qlock.cafe"
    (read-only-mode -1)
    (save-buffer)
    (eglot--signal-textDocument/didClose)
    (text-mode))
  (type-into "qlock.cafe")
  (refused "qlock.cafe differs from its file" (choose-first conjecture))
  (save-some-buffers t))

(defun story-navigation ()
  (edit "proof.cafe")
  (await-goals 3)
  (let ((server (eglot-current-server)))
    (press "C-s mutex(init RET M-b M-b M-.")
    (cl-assert (equal (buffer-name) "qlock.cafe") t)
    (cl-assert (looking-at "mutex :"))
    (cl-assert (eq server (eglot-current-server)))
    (cl-assert (equal buffer-file-name (file-truename (concat folder "qlock.cafe"))) t)

    (press "M-, C-a C-o red SPC")
    (eglot--signal-textDocument/didChange)
    (let* ((table (nth 2 (eglot-completion-at-point)))
           (order (completion-metadata-get (completion-metadata "" table nil) 'display-sort-function))
           (sent (jsonrpc-request server :textDocument/completion (eglot--TextDocumentPositionParams)))
           (ranking (mapcar (lambda (item) (plist-get item :label)) (plist-get sent :items))))
      (cl-assert (member "mutex" ranking))
      (cl-assert (equal (funcall order (reverse (all-completions "" table))) ranking) t))))

(defun story-settings ()
  (let ((libraries (make-temp-file (expand-file-name "~/libraries") t)))
    (delete-file (concat folder ".pvslib"))
    (rename-file (concat folder "geometry") (file-name-as-directory libraries))
    (setq-default eglot-workspace-configuration `(:lemmata (:libraries [,libraries]))))
  ;; PVS's own mode cannot be loaded without PVS.
  (eval '(define-derived-mode pvs-mode prog-mode "PVS") t)
  (edit "flight/separation.pvs")
  (cl-assert (eq major-mode 'pvs-mode))
  (await-goals 3)
  (press "C-c ; n C-c ; g")
  (await (page) "1. Use (rewrite \"dist_shift\")"))

(defun story-filetypes ()
  (lemmata-autostart-mode -1)
  (dolist (case '(("new.cafe" "eq a--b ** c = d . -- note" "-- note") ("new.pvs" "x?: bool % note" "% note")))
    (edit (car case))
    (insert (nth 1 case))
    (cl-assert (equal (buffer-substring (nth 8 (syntax-ppss)) (point)) (nth 2 case)))
    (cl-assert (not (eglot-current-server))))
  (seq-doseq (case (json-parse-string (text (find-file-noselect (concat testdata "mod.json")))
                                      :object-type 'plist :false-object nil))
    (write-region (plist-get case :text) nil (concat folder (plist-get case :name)))
    (edit (plist-get case :name))
    (cl-assert (eq (eq major-mode 'lemmata-cafeobj-mode) (plist-get case :cafeobj)) nil
               "%s is in %s" (buffer-name) major-mode)))

(defun story-missing ()
  (setq lemmata-program "absent-lemmata")
  (edit "proof.cafe")
  (await (text "*Messages*") "Cannot find the program absent-lemmata")
  (press "M-x lemmata-goal RET")
  (await (page) "No CafeOBJ or PVS file is connected"))
